// The tags that the Blender add-on BlendToSMBStage2 puts into the names of objects and materials.

import { LAYER_FLAG, SHAPE_FLAG } from '../../../../formats/gma/document/layout.js';
import { isTexelFormat } from '../../../../formats/gma/document/tpl-decode.js';
import type { MaterialPlan } from '../../../../formats/gma/from-scene/materials.js';
import { ADDITIVE_BLEND, CUSTOM_BLEND } from '../../../../formats/gma/rules/material-rules.js';
import type { Role } from '../extras.js';

/** `sort` is as in our own names. */
export interface Tag {
  role: Role;
  sort?: string;
}

const TAGS: Record<string, Tag> = {
  IG: { role: 'group' },
  START: { role: 'starts' },
  GOAL_B: { role: 'goals', sort: 'blue' },
  GOAL_G: { role: 'goals', sort: 'green' },
  GOAL_R: { role: 'goals', sort: 'red' },
  BANANA_S: { role: 'bananas' },
  BANANA_B: { role: 'bananas', sort: 'bunch' },
  BUMPER: { role: 'bumpers' },
  JAMABAR: { role: 'jamabars' },
  CONE_COL: { role: 'cones' },
  CYLINDER_COL: { role: 'cylinders' },
  SPHERE_COL: { role: 'spheres' },
  FALLOUT_VOL: { role: 'fallOutBoxes' },
  SW_PLAY: { role: 'switches', sort: 'play' },
  SW_PAUSE: { role: 'switches', sort: 'pause' },
  SW_PLAY_BACKWARDS: { role: 'switches', sort: 'reverse' },
  SW_FF: { role: 'switches', sort: 'fast' },
  SW_RW: { role: 'switches', sort: 'rewind' },
  WH: { role: 'wormholes' },
  BG: { role: 'scenery' },
  FG: { role: 'scenery' },
  BOOSTER: { role: 'party' },
  PATH: { role: 'party' },
  GOLF_HOLE: { role: 'party' },
};

/** One minus the colour behind, and all of that colour. */
const SCREEN_BLEND = 0x13;

const tagsIn = (name: string): string[] => [...name.matchAll(/\[(\w+)\]/g)].map(([, tag]) => tag.toUpperCase());

export const hasTag = (name: string, tag: string): boolean => tagsIn(name).includes(tag);

/** The model of the background that a piece of scenery stands for. */
export const borrowedName = (name: string): string | undefined => /\[EXT:([^[\]]+)\]/i.exec(name)?.[1];

export function tagOf(name: string): Tag | undefined {
  const known = tagsIn(name).find((tag) => Object.hasOwn(TAGS, tag));
  return known ? TAGS[known] : borrowedName(name) === undefined ? undefined : TAGS.BG;
}

export function applyMaterialTags(plan: MaterialPlan): void {
  const { style, layers } = plan;
  for (const tag of tagsIn(plan.material.name)) {
    const blend = tag === 'ADDITIVE' ? ADDITIVE_BLEND : tag === 'SCREEN' ? SCREEN_BLEND : undefined;
    const format = tag.replace(/^TEX_/, '').toLowerCase();
    if (tag === 'UNSHADED') style.flags |= SHAPE_FLAG.UNLIT;
    if (tag === 'TWOSIDED') style.flags |= SHAPE_FLAG.DOUBLE_SIDED;
    if (tag === 'NOFOG') style.flags |= SHAPE_FLAG.NO_FOG;
    if (blend !== undefined) {
      Object.assign(style, { flags: style.flags | CUSTOM_BLEND, blend });
      plan.translucent = true;
    }
    for (const each of layers) {
      if (tag === 'MATFLAG_SCROLL') each.layer.flags = (each.layer.flags | LAYER_FLAG.SCROLLS) >>> 0;
      if (tag === 'MATFLAG_MASK') each.layer.flags = (each.layer.flags | LAYER_FLAG.ALPHA_MASK) >>> 0;
      if (tag.startsWith('TEX_') && isTexelFormat(format)) each.format = format;
    }
  }
  style.flags >>>= 0;
}
