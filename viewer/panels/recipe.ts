// What the game's code does to the open model, as options that the user sets by eye.

import { allMaterials } from 'relicmesh/scene';
import type { OptionSpec } from 'relicmesh/toolkit';
import {
  COMMON_OPTIONS,
  cutOf,
  EVERY_MATERIAL,
  FORMATS,
  fileNameOf,
  isInForce,
  pathsInOptions,
  plural,
  texturesByTarget,
} from 'relicmesh/toolkit';
import type { Changes } from '../library/recipe-draft.js';
import { button, type Child, h, note, section } from '../ui/dom.js';
import { labelOf } from '../ui/text.js';
import { tracksOf } from '../ui/tracks.js';
import type { OpenedModel } from '../worker/service.js';

export interface RecipeActions {
  change(changes: Changes): void;
  /** For the material of that number, or for all. */
  chooseImage(material?: number): void;
  playClip(index: number): void;
  undoChanges(): void;
  downloadRecipe(): void;
}

export interface RecipeState {
  hasChanges: boolean;
  changedModels: number;
}

const USUAL_KEY = 'ff00ff';

/** The entries without one; null when none is left. */
function without<Value>(entries: Record<string, Value>, key: string): Record<string, Value> | null {
  const { [key]: _removed, ...rest } = entries;
  return Object.keys(rest).length > 0 ? rest : null;
}

function item(name: string, remark: string, remove: () => void, start?: Child): HTMLElement {
  const lines = h('span', 'lines', h('span', 'name', name), h('span', 'remark', remark));
  return h('div', 'playable', start, lines, button(`Remove ${name}`, remove, { icon: 'close', kind: 'icon' }));
}

function checkbox(label: string, checked: boolean, onChange: (isOn: boolean) => void): HTMLElement {
  const box = h('input', { type: 'checkbox', checked, ariaLabel: label, onchange: () => onChange(box.checked) });
  return h('label', 'switch', box, label);
}

function clipsSection(model: OpenedModel, { change, playClip }: RecipeActions): Child {
  const { clips = {}, ticksPerSecond } = model.options;
  const tracks = tracksOf(model);
  if (tracks.length === 0 && Object.keys(clips).length === 0) return false;
  const rows = Object.entries(clips).map(([name, range]) => {
    const { start, end, source } = cutOf(range);
    const index = tracks.findIndex((track) => track.isCut && track.name === name);
    const play = button(`Play ${name}`, () => playClip(index), { icon: 'play', kind: 'icon outlined' });
    const remark = `${typeof start === 'number' ? 'Frames ' : ''}${start} – ${end}${source ? ` of ${source}` : ''}`;
    return item(name, remark, () => change({ clips: without(clips, name) }), play);
  });
  const rate = h('input', {
    type: 'number',
    min: '0.001',
    max: '1000000000',
    step: 'any',
    ariaLabel: 'Frames a second',
    value: String(ticksPerSecond ?? ''),
    placeholder: String(Number(tracks.at(0)?.frameRate.toPrecision(5) ?? '')),
    onchange: () => rate.reportValidity() && change({ ticksPerSecond: rate.valueAsNumber || null }),
  });
  const hint = note('Go to a frame in the timeline, and mark where a clip starts and ends with [ and ].');
  return section('Clips', rows.length > 0 ? rows : hint, h('label', 'setting', 'Frames a second', rate));
}

function imagesSection({ options }: OpenedModel, { change, chooseImage }: RecipeActions): Child {
  const chosen = texturesByTarget(options.texture);
  const rows = Object.entries(chosen).map(([target, stack]) =>
    item(
      pathsInOptions({ texture: stack }).map(fileNameOf).join(' + '),
      `For ${target === EVERY_MATERIAL ? 'every material' : target}`,
      () => change({ texture: without(chosen, target) }),
    ),
  );
  return section(
    'Images',
    rows,
    button('Choose an image for all', () => chooseImage(), { icon: 'image', kind: 'outlined' }),
    note('For one material, choose it under Materials, or drop an image on its row there.'),
  );
}

/** Sprites mostly have the key in their corner. */
function likelyKey({ scene }: OpenedModel): string {
  const pixels = allMaterials(scene).find(({ textures }) => textures.baseColor?.image.pixels)?.textures.baseColor?.image
    .pixels;
  return pixels
    ? [...pixels.data.subarray(0, 3)].map((byte) => byte.toString(16).padStart(2, '0')).join('')
    : USUAL_KEY;
}

function switchesSection(model: OpenedModel, { change }: RecipeActions): Child {
  const { options, format } = model;
  const { tint, nearest, static: still } = COMMON_OPTIONS;
  const own = Object.entries(FORMATS.find(({ id }) => id === format.id)?.options ?? {});
  const switches = own.filter(([, { on, type, needs }]) => on === 'load' && !type.parse && !needs);
  const toggle = (name: string, spec: OptionSpec, label = labelOf(name)): HTMLElement => {
    const isOn = isInForce(spec, options[name as keyof typeof options]) !== (spec.usual === true);
    const control = checkbox(label, isOn, (value) => change({ [name]: value }));
    control.title = `${spec.usual === true ? 'Off' : 'On'}: ${spec.help}`;
    return control;
  };
  const color = h('input', {
    type: 'color',
    ariaLabel: 'Key color',
    value: `#${(options.colorKey ?? likelyKey(model)).slice(-6)}`,
    onchange: () => change({ colorKey: color.value.slice(1) }),
  });
  const key = checkbox('Color key', Boolean(options.colorKey), (isOn) =>
    change({ colorKey: isOn ? color.value.slice(1) : null }),
  );
  return section(
    'Look',
    toggle('tint', tint, "Tint by the material's color"),
    toggle('nearest', nearest, 'Nearest filtering'),
    h('div', 'setting', key, color),
    toggle('static', still),
    switches.map(([name, spec]) => toggle(name, spec)),
  );
}

export function recipePanel(
  model: OpenedModel,
  { hasChanges, changedModels }: RecipeState,
  actions: RecipeActions,
): HTMLElement {
  const undo = button('Undo for this model', actions.undoChanges, { kind: 'outlined' });
  undo.disabled = !hasChanges;
  const whole = section(
    'All models',
    note(`${plural(changedModels, 'model')} changed. A recipe keeps the changes, and gives them to the command.`),
    h('div', 'actions', button('Download recipe', actions.downloadRecipe, { icon: 'save', kind: 'primary' }), undo),
  );
  const sections = [clipsSection, imagesSection, switchesSection].map((create) => create(model, actions));
  return h('div', 'page recipe', sections, whole);
}
