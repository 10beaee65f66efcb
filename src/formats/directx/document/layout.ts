// Templates, resolved into the shape that reading and writing walk.
import { getOrCreate } from '../../../core/collections.js';
import { INTERPRETED_TYPES, STANDARD_TEMPLATES } from './templates.js';
import type { XDocument, XMember, XTemplate } from './types.js';

export type Scalar = 'unsigned' | 'signed' | 'float' | 'string';

export interface Field {
  /** The member's name, made unique. */
  key: string;
  type: Scalar | Layout;
  isArray: boolean;
  /** The number of elements is this, times the values of the fields that `sizedBy` numbers. */
  factor: number;
  sizedBy: number[];
}

/** The shape of a face, a key or an indexed colour: some whole numbers, and then a list of one kind. */
export interface Row {
  heads: number;
  hasFloats: boolean;
  /** Of the list. It is -1 where the last of the heads gives it. */
  length: number;
}

export interface Layout {
  fields: Field[];
  /** Set if it has that shape. Rows are most of a file, and have a loop of their own. */
  row?: Row;
  /** Every kind of value that it holds, at any depth. */
  scalars: ReadonlySet<Scalar>;
  /** The fewest values that it takes. */
  minSize: number;
  /** Whether it always takes exactly that many. */
  isFixed: boolean;
}

const SCALARS = new Map<string, Scalar>([
  ...['word', 'dword', 'uchar', 'byte'].map((name) => [name, 'unsigned'] as const),
  ...['char', 'sword', 'sdword'].map((name) => [name, 'signed'] as const),
  ...['float', 'double'].map((name) => [name, 'float'] as const),
  ...['string', 'cstring', 'unicode', 'lpstr'].map((name) => [name, 'string'] as const),
]);

const ALONE: Record<Scalar, ReadonlySet<Scalar>> = {
  unsigned: new Set(['unsigned']),
  signed: new Set(['signed']),
  float: new Set(['float']),
  string: new Set(['string']),
};

// Real templates nest three deep. The bound also ends one that contains itself.
const DEEPEST_TEMPLATE = 32;

export function minSizeOf(type: Scalar | Layout): number {
  return typeof type === 'string' ? 1 : type.minSize;
}

export function scalarsOf(type: Scalar | Layout): ReadonlySet<Scalar> {
  return typeof type === 'string' ? ALONE[type] : type.scalars;
}

function rowOf(fields: Field[]): Row | undefined {
  const heads = fields.length - 1;
  const isHead = ({ type, isArray }: Field): boolean => !isArray && (type === 'unsigned' || type === 'signed');
  if (heads < 0 || !fields.slice(0, heads).every(isHead)) return undefined;
  const { type, isArray, factor, sizedBy } = fields[heads];
  if (typeof type === 'string') {
    const isCounted = factor === 1 && sizedBy.length === 1 && sizedBy[0] === heads - 1;
    return isCounted && type !== 'string' ? { heads, hasFloats: type === 'float', length: -1 } : undefined;
  }
  if (isArray) return undefined;
  if (type.row) return { heads: heads + type.row.heads, hasFloats: type.row.hasFloats, length: type.row.length };
  const isFloats = type.isFixed && type.scalars.size === 1 && type.scalars.has('float');
  return isFloats ? { heads, hasFloats: true, length: type.minSize } : undefined;
}

function layoutOfFields(fields: Field[]): Layout {
  return {
    fields,
    row: rowOf(fields),
    scalars: new Set(fields.flatMap((field) => [...scalarsOf(field.type)])),
    minSize: fields.reduce(
      (size, { sizedBy, factor, type }) => size + (sizedBy.length > 0 ? 0 : factor * minSizeOf(type)),
      0,
    ),
    isFixed: fields.every(({ sizedBy, type }) => sizedBy.length === 0 && (typeof type === 'string' || type.isFixed)),
  };
}

/** The templates in force in one file: the standard ones, and the first of each name that it declares. */
export class Layouts {
  /** Shared by all files, as resolving these takes as long as reading a small one. */
  static readonly #standard = new Layouts();
  readonly #declared = new Map<string, XTemplate>();
  readonly #resolved = new Map<string, Layout | undefined>();

  constructor(items: XDocument['items'] = []) {
    for (const item of items) if (item.kind === 'template') this.declare(item);
  }

  declare(template: XTemplate): void {
    getOrCreate(this.#declared, template.name.toLowerCase(), () => template);
  }

  /** Undefined when there is no such template, or it cannot be resolved. */
  of(type: string, depth = 0): Layout | undefined {
    const name = type.toLowerCase();
    if (this.#resolved.has(name) || depth > DEEPEST_TEMPLATE) return this.#resolved.get(name);
    let layout: Layout | undefined;
    if (INTERPRETED_TYPES.has(name) && this !== Layouts.#standard) {
      layout = Layouts.#standard.of(name);
    } else {
      const template = this.#declared.get(name) ?? STANDARD_TEMPLATES.get(name);
      layout = template && this.#resolve(template, depth);
    }
    this.#resolved.set(name, layout);
    return layout;
  }

  /** Whether a template came too late for an object that was read before it. */
  isLate({ name }: XTemplate): boolean {
    const key = name.toLowerCase();
    return this.#resolved.has(key) && !this.#declared.has(key) && !INTERPRETED_TYPES.has(key);
  }

  #typeOf(member: XMember, template: XTemplate, depth: number): Scalar | Layout | undefined {
    // Exporters write a key time of -1.
    if (template.name === 'TimedFloatKeys' && member.name === 'time') return 'signed';
    return SCALARS.get(member.type.toLowerCase()) ?? this.of(member.type, depth + 1);
  }

  #resolve(template: XTemplate, depth: number): Layout | undefined {
    const fields: Field[] = [];
    const numbers = new Map<string, number>();
    for (const member of template.members) {
      const type = this.#typeOf(member, template, depth);
      if (!type) return undefined;
      const isTaken = member.name === '' || member.name in {} || numbers.has(member.name.toLowerCase());
      const key = isTaken ? `${member.name} ${fields.length}` : member.name;
      const field: Field = { key, type, isArray: member.dimensions.length > 0, factor: 1, sizedBy: [] };
      for (const size of member.dimensions) {
        if (typeof size === 'number') field.factor *= size;
        else field.sizedBy.push(numbers.get(size.toLowerCase()) ?? -1);
      }
      const isCount = (sizer?: Field): boolean =>
        sizer?.isArray === false && (sizer.type === 'unsigned' || sizer.type === 'signed');
      if (!field.sizedBy.every((number) => isCount(fields[number]))) return undefined;
      numbers.set(member.name.toLowerCase(), fields.length);
      fields.push(field);
    }
    return layoutOfFields(fields);
  }
}
