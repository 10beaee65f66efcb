// What the game's code does to the open model, as options that the user sets by eye.

import { allMaterials } from 'relicmesh/scene';
import type { OptionSpec } from 'relicmesh/toolkit';
import {
  COMMON_OPTIONS,
  cutOf,
  EDIT_OPTIONS,
  EVERY_MATERIAL,
  FORMATS,
  fileNameOf,
  isInForce,
  pathsInOptions,
  plural,
  texturesByTarget,
} from 'relicmesh/toolkit';
import { MAP_OPTIONS } from '../library/material-images.js';
import type { RecipeDraft } from '../library/recipe-draft.js';
import { tracksOf } from '../timeline/tracks.js';
import { button, type Child, h, lines, note, section } from '../ui/dom.js';
import { labelOf } from '../ui/text.js';
import type { OpenedModel } from '../worker/service.js';
import { bearingSection } from './recipe-bearing.js';
import { downloadSection } from './recipe-contents.js';
import { checkbox, folded, item, type RecipeActions, valueText, without } from './recipe-controls.js';

export interface RecipeState {
  draft: RecipeDraft;
  /** The open model has changes. */
  hasChanges: boolean;
}

const USUAL_KEY = 'ff00ff';

function learntSection({ target: { learnt } }: OpenedModel, { change, restoreLearnt }: RecipeActions): Child {
  if (learnt.length === 0) return false;
  const rows = learnt.map(({ name, value, isOverridden }) =>
    checkbox(
      `${labelOf(name)} from the game`,
      !isOverridden,
      (isOn) => (isOn ? restoreLearnt(name) : change({ [name]: null })),
      lines(`${labelOf(name)}: ${valueText(name, value)}`, isOverridden ? 'Overridden' : ''),
    ),
  );
  return section('From the game', note(`As ${learnt[0].source} has it.`), rows);
}

function clipsSection(model: OpenedModel, { change, playClip }: RecipeActions): Child {
  const { clips = {}, addClips = {}, ticksPerSecond } = model.options;
  const tracks = tracksOf(model);
  if (tracks.length === 0 && Object.keys({ ...clips, ...addClips }).length === 0) return false;
  const row = ([name, range]: [string, (typeof clips)[string]]): HTMLElement => {
    const { start, end, source } = cutOf(range);
    const index = tracks.findIndex((track) => track.isCut && track.name === name);
    const play = button(`Play ${name}`, () => playClip(index), { icon: 'play', kind: 'icon outlined' });
    const remark = `${typeof start === 'number' ? 'Frames ' : ''}${start} – ${end}${source ? ` of ${source}` : ''}`;
    const rest = Object.hasOwn(clips, name) ? { clips: without(clips, name) } : { addClips: without(addClips, name) };
    return item(name, remark, () => change(rest), play);
  };
  const added = Object.entries(addClips).filter(([name]) => !Object.hasOwn(clips, name));
  // A game gives dozens. They stay unfolded while the user is removing some.
  const isOpen = model.target.learnt.some(({ name, isOverridden }) => name === 'addClips' && isOverridden);
  const rows = [
    ...Object.entries(clips).map(row),
    ...(added.length > 0 ? [folded(plural(added.length, 'added clip'), added, row, isOpen)] : []),
  ];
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
  const rows = (['texture', ...MAP_OPTIONS] as const).flatMap((option) => {
    const chosen = texturesByTarget(options[option]);
    return Object.entries(chosen).map(([target, stack]) =>
      item(
        pathsInOptions({ texture: stack }).map(fileNameOf).join(' + '),
        `${option === 'texture' ? 'For' : `${labelOf(option)} for`} ${target === EVERY_MATERIAL ? 'every material' : target}`,
        () => change({ [option]: without(chosen, target) }),
      ),
    );
  });
  const maps = MAP_OPTIONS.map((option) =>
    button(labelOf(option), () => chooseImage(undefined, option), { kind: 'outlined' }),
  );
  return section(
    'Images',
    rows,
    button('Choose an image for all', () => chooseImage(), { icon: 'image', kind: 'outlined' }),
    h('div', 'actions', maps),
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
  const choice = (name: string, { type, help, usual }: OptionSpec): HTMLElement => {
    const current = Reflect.get(options, name) ?? usual ?? '';
    const values = [...(usual === undefined ? [''] : []), ...(type.choices ?? [])];
    const list = h(
      'select',
      { ariaLabel: labelOf(name), onchange: () => change({ [name]: list.value || null }) },
      values.map(
        (value) => new Option(value === '' ? "The file's" : labelOf(`${value}`), `${value}`, false, value === current),
      ),
    );
    return h('label', { className: 'setting', title: labelOf(help) }, labelOf(name), list);
  };
  const details = Object.entries<OptionSpec>(EDIT_OPTIONS).filter(([, { type, needs }]) =>
    needs ? Reflect.get(options, needs) : type.choices,
  );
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
    details.map(([name, spec]) => (spec.type.choices ? choice(name, spec) : toggle(name, spec))),
    toggle('static', still),
    switches.map(([name, spec]) => toggle(name, spec)),
  );
}

export function recipePanel(
  model: OpenedModel,
  { hasChanges, draft }: RecipeState,
  actions: RecipeActions,
): HTMLElement {
  const undo = button('Undo for this model', actions.undoChanges, { kind: 'outlined' });
  undo.disabled = !hasChanges;
  const sections = [learntSection, clipsSection, imagesSection, switchesSection, bearingSection];
  const own = sections.map((create) => create(model, actions));
  return h('div', 'page recipe', own, h('div', 'actions', undo), downloadSection(draft, actions));
}
