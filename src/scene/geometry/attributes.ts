// The one list of a primitive's vertex attributes. All that copies, moves or compares vertices goes through it.
import type { MorphTarget, Primitive } from '../types.js';

export type AttributeValues = Float32Array | Uint16Array;

export interface Attribute {
  /** For messages, in the plural. */
  name: string;
  /** Numbers a vertex. */
  width: number;
  /** How a transform changes it. */
  kind: 'point' | 'normal' | 'tangent' | 'plain';
  /** Set in a morph target, whose values are added to this attribute of the primitive. */
  offsets?: keyof MorphTarget;
  /** What a vertex that lacks it is taken to have. */
  fill?: number;
  /** The same attribute of another primitive. */
  of(other: Primitive): AttributeValues | undefined;
}

export type MapAttribute = (values: AttributeValues, attribute: Attribute) => AttributeValues;

const KINDS = { positions: 'point', normals: 'normal', tangents: 'tangent' } as const;

/** The primitive with each attribute replaced by what `map` gives for it, which must be an array of the same type. */
export function mapAttributes(primitive: Primitive, map: MapAttribute): Primitive {
  const each = <Values extends AttributeValues | undefined>(
    name: string,
    width: number,
    of: (part: Primitive) => Values,
    { kind = 'plain', offsets, fill }: Partial<Attribute> = {},
  ): Values => {
    const values = of(primitive);
    return (values && map(values, { name, width, kind, offsets, fill, of })) as Values;
  };
  const { influences, targets } = primitive;
  const mapTarget = (_: MorphTarget, target: number): MorphTarget => {
    const offsets = (key: keyof MorphTarget): Float32Array | undefined =>
      each('morph offsets', 3, (part) => part.targets?.[target]?.[key], { kind: KINDS[key], offsets: key });
    return { positions: offsets('positions'), normals: offsets('normals'), tangents: offsets('tangents') };
  };
  return {
    positions: each('positions', 3, (part) => part.positions, { kind: 'point' }),
    normals: each('normals', 3, (part) => part.normals, { kind: 'normal' }),
    tangents: each('tangents', 4, (part) => part.tangents, { kind: 'tangent' }),
    uvs: primitive.uvs.map((_, set) => each('UVs', 2, (part) => part.uvs[set])),
    colors: primitive.colors.map((_, set) => each('colours', 4, (part) => part.colors[set], { fill: 1 })),
    influences: influences && {
      width: influences.width,
      joints: each('joints', influences.width, (part) => part.influences?.joints) as Uint16Array,
      weights: each('weights', influences.width, (part) => part.influences?.weights) as Float32Array,
    },
    ...(targets && { targets: targets.map(mapTarget) }),
    indices: primitive.indices,
    material: primitive.material,
  };
}

export function attributesOf(primitive: Primitive): [AttributeValues, Attribute][] {
  const all: [AttributeValues, Attribute][] = [];
  mapAttributes(primitive, (values, attribute) => all[all.push([values, attribute]) - 1][0]);
  return all;
}
