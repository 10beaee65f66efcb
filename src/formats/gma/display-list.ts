// A display list is a run of GPU commands, each with its vertices inline. A zero byte is a command that does nothing.

import type { ByteOrder } from '../../core/byte-reader.js';
import { plural } from '../../core/diagnostics.js';
import { u8, u16 } from '../../core/layout-values.js';
import type { RecordReader } from '../../core/records.js';
import { RecordWriter } from '../../core/records.js';
import { GMA } from './codes.js';
import { paddingAfter } from './sections.js';
import type { GmaDisplayList } from './types.js';
import { inlineLayouts, readVertices, type VertexRun, writeVertices } from './vertices.js';

export const DRAW = { QUADS: 0x80, TRIANGLES: 0x90, STRIP: 0x98, FAN: 0xa0 } as const;
/** The opcode's lowest bit asks for 16-bit values. */
export const SHORT_VALUES = 1;

// Besides those of DRAW, this takes the commands for lines and points.
const isDrawOpcode = (opcode: number): boolean => (opcode & 0b1100_0110) === 0x80;

export function readDisplayList(reader: RecordReader, size: number, attributes: number): GmaDisplayList {
  const layouts = inlineLayouts(attributes);
  const end = reader.offset + reader.checkCount(size, 1, 'display list bytes');
  const commands: GmaDisplayList['commands'] = [];
  const runs: VertexRun[] = [];
  let zeros = 0;
  while (reader.offset < end) {
    const opcode = reader.u8();
    if (opcode === 0) {
      zeros++;
      continue;
    }
    if (!isDrawOpcode(opcode))
      reader.seek(reader.offset - 1).fail(GMA.DAMAGED, `0x${opcode.toString(16)} is no draw command.`);
    const [count, layout] = [reader.u16(), layouts[opcode & SHORT_VALUES]];
    if (reader.offset + count * layout.stride > end) {
      reader.fail(GMA.DAMAGED, `A command of ${plural(count, 'vertex', 'vertices')} runs past the end of its list.`);
    }
    commands.push({ zerosBefore: zeros, opcode, count });
    runs.push({ at: reader.skip(count * layout.stride), count, layout });
    zeros = 0;
  }
  const vertices = readVertices(reader.bytes, reader.order, runs);
  return { commands, vertices, ...(zeros !== paddingAfter(size - zeros) && { zerosAfter: zeros }) };
}

export function writeDisplayList(list: GmaDisplayList, attributes: number, order: ByteOrder): Uint8Array {
  const layouts = inlineLayouts(attributes);
  const writer = new RecordWriter(order, GMA.DOES_NOT_FIT);
  const runs = list.commands.map(({ zerosBefore, opcode, count }): VertexRun => {
    const layout = layouts[opcode & SHORT_VALUES];
    writer.reserve(zerosBefore);
    writer.field('opcode', u8.write, opcode);
    writer.field('count', u16.write, count);
    return { at: writer.reserve(count * layout.stride), count, layout };
  });
  writer.reserve(list.zerosAfter ?? paddingAfter(writer.length));
  writeVertices(writer.finish(), order, runs, list.vertices);
  return writer.finish();
}
