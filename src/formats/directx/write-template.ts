import type { Emitter } from './emitter.js';
import type { XMember, XTemplate } from './types.js';

function writeMember({ type, name, dimensions }: XMember, emitter: Emitter): void {
  emitter.line(1);
  if (dimensions.length > 0) emitter.keyword('array');
  emitter.keyword(type);
  if (name !== '') emitter.name(name);
  for (const size of dimensions) {
    emitter.symbol('[');
    if (typeof size === 'number') emitter.size(size);
    else emitter.name(size);
    emitter.symbol(']');
  }
  emitter.terminator(';');
}

function writeRestriction(restriction: XTemplate['restriction'], emitter: Emitter): void {
  if (restriction === 'closed') return;
  emitter.line(1);
  emitter.symbol('[');
  if (restriction === 'open') emitter.symbol('...');
  else {
    restriction.forEach(({ name, guid }, i) => {
      if (i > 0) emitter.terminator(',');
      emitter.name(name);
      if (guid) emitter.guid(guid);
    });
  }
  emitter.symbol(']');
}

export function writeTemplate({ name, guid, members, restriction }: XTemplate, emitter: Emitter): void {
  emitter.line(0);
  emitter.keyword('template');
  emitter.name(name);
  emitter.symbol('{');
  if (guid) {
    emitter.line(1);
    emitter.guid(guid);
  }
  for (const member of members) writeMember(member, emitter);
  writeRestriction(restriction, emitter);
  emitter.line(0);
  emitter.symbol('}');
}
