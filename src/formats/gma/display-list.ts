// A display list is a run of GPU commands, each with its vertices inline. A zero byte is a command that does nothing.
import type { ByteOrder, ByteReader } from '../../core/byte-reader.js';
import { ByteWriter } from '../../core/byte-writer.js';
import { plural, RelicmeshError } from '../../core/diagnostics.js';
import { GMA } from './codes.js';
import { u16 } from './record.js';
import { paddingAfter } from './sections.js';
import type { GmaDisplayList } from './types.js';
import { inlineLayouts, readVertices, type VertexRun, writeVertices } from './vertices.js';

export const DRAW = { QUADS: 0x80, TRIANGLES: 0x90, STRIP: 0x98, FAN: 0xa0 } as const;
/** The opcode's lowest bit asks for 16-bit values. */
export const SHORT_VALUES = 1;
const COMMAND_SIZE = 3;

// Besides those of DRAW, this takes the commands for lines and points.
const isDrawOpcode = (opcode: number): boolean => (opcode & 0b1100_0110) === 0x80;

export function readDisplayList(reader: ByteReader, size: number, attributes: number): GmaDisplayList {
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
  const writer = new ByteWriter(order, list.commands.length * (COMMAND_SIZE + 4 * layouts[0].stride));
  const runs = list.commands.map(({ zerosBefore, opcode, count }): VertexRun => {
    if (!u16.accepts(count)) throw new RelicmeshError(GMA.DOES_NOT_FIT, `A command cannot draw ${count} vertices.`);
    const layout = layouts[opcode & SHORT_VALUES];
    writer.reserve(zerosBefore);
    return {
      at: writer
        .u8(opcode)
        .u16(count)
        .reserve(count * layout.stride),
      count,
      layout,
    };
  });
  writer.reserve(list.zerosAfter ?? paddingAfter(writer.length));
  writeVertices(writer.finish(), order, runs, list.vertices);
  return writer.finish();
}
