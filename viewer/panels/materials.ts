import type { Material, RgbaImage, Scene, SceneImage, Texture } from 'relicmesh';
import { allMaterials } from 'relicmesh/scene';
import { linearToSrgb, resizeImage } from 'relicmesh/toolkit';
import { button, type Child, dialog, facts, fill, h, icon, lines, note, showOnce } from '../ui/dom.js';
import { jsonText, labelOf, numberText } from '../ui/text.js';
import { Tree } from '../ui/tree.js';

const ROW_HEIGHT = 44;
const LIST_MARGIN = 6;
const SWATCH_SIZE = 64;
const ALPHA_MODES: Record<Material['alphaMode'], string> = { opaque: 'opaque', mask: 'cut out', blend: 'blended' };

/** Many materials share an image, and rows are drawn again as they scroll. */
const swatches = new WeakMap<RgbaImage, RgbaImage>();

const nameOf = (material: Material): string => material.name || '(no name)';

export function paint({ width, height, data }: RgbaImage): HTMLCanvasElement {
  const canvas = h('canvas', { width, height, className: 'image' });
  canvas.getContext('2d')?.putImageData(new ImageData(new Uint8ClampedArray(data), width, height), 0, 0);
  return canvas;
}

function hexColor(linear: readonly number[]): string {
  const bytes = linear.slice(0, 3).map((value) => Math.round(linearToSrgb(value) * 255));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}

function texturesByUse({ textures, layers, lightmapScale }: Material): [use: string, texture: Texture][] {
  const useOf = (slot: string): string => (slot === 'occlusion' && lightmapScale !== undefined ? 'lightmap' : slot);
  const slots = Object.entries(textures).filter(([, texture]) => texture);
  return [
    ...slots.map(([slot, texture]): [string, Texture] => [useOf(slot), texture]),
    ...layers.map((layer): [string, Texture] => [layer.role, layer]),
  ];
}

function traitsOf({ alphaMode, additive, doubleSided, unlit }: Material): string {
  const traits = [additive ? 'additive' : ALPHA_MODES[alphaMode], doubleSided && 'two-sided', unlit && 'unlit'];
  return traits.filter(Boolean).join(', ');
}

function showLarge(name: string, pixels: RgbaImage): void {
  const element = dialog(`${name} · ${pixels.width} × ${pixels.height}`, paint(pixels));
  element.classList.add('wide');
  showOnce(element);
}

function swatchOf({ pixels }: SceneImage): HTMLElement {
  if (!pixels) return h('span', 'image missing', icon('warning'));
  const [width, height] = [pixels.width, pixels.height].map((side) => Math.min(side, SWATCH_SIZE));
  const swatch = swatches.get(pixels) ?? resizeImage(pixels, width, height);
  swatches.set(pixels, swatch);
  return paint(swatch);
}

/** A click on one enlarges it. */
export function textureButtons(material: Material): HTMLElement[] {
  return texturesByUse(material).map(([use, { image, uvSet }]) => {
    const { name, pixels, path = name } = image;
    const size = pixels ? `${pixels.width} × ${pixels.height}` : 'missing';
    const remark = [labelOf(use), size, uvSet > 0 && `UV ${uvSet}`].filter(Boolean).join(' · ');
    const onclick = (): void => pixels && showLarge(name, pixels);
    return h(
      'button',
      { className: 'texture', disabled: !pixels, title: path, onclick },
      swatchOf(image),
      lines(name, remark),
    );
  });
}

/** The list of materials, and the selected one's facts and textures. */
export class MaterialsPanel {
  readonly element: HTMLElement;
  readonly #details = h('div', 'details tall');
  readonly #tree: Tree<Material>;

  readonly #materials: Material[];

  /** Materials go by their numbers in `allMaterials`. */
  constructor(
    scene: Scene,
    private readonly chooseImage: (material: number) => void,
    selected = 0,
  ) {
    const materials = allMaterials(scene);
    this.#materials = materials;
    const tree = new Tree<Material>({
      label: 'Materials',
      className: 'materials',
      rowHeight: ROW_HEIGHT,
      childrenOf: () => undefined,
      render: (material) => this.#renderRow(material),
      onSelect: (material) => this.select(material),
    });
    this.#tree = tree;
    // A short list leaves its room to the details.
    tree.element.style.maxHeight = `${materials.length * ROW_HEIGHT + LIST_MARGIN}px`;
    tree.setRoots(materials);
    if (materials.length > 0) this.select(materials[selected] ?? materials[0]);
    this.element =
      materials.length > 0
        ? h('div', 'split', tree.element, this.#details)
        : h('div', 'page', note('The model has no materials.'));
  }

  get number(): number {
    return this.#materials.indexOf(this.#tree.selected as Material);
  }

  select(material: Material): void {
    this.#tree.selected = material;
    fill(this.#details, this.#describe(material));
  }

  #renderRow(material: Material): Child[] {
    const { image } = material.textures.baseColor ?? {};
    const swatch = image ? swatchOf(image) : h('span', 'image');
    if (!image) swatch.style.background = hexColor(material.baseColor);
    const number = this.#materials.indexOf(material);
    const isNamesake = this.#materials.some((other) => other !== material && other.name === material.name);
    const name = h('span', 'name', nameOf(material), isNamesake && h('span', 'remark', ` #${number}`));
    name.dataset.material = String(number);
    return [swatch, h('span', 'lines', name, h('span', 'remark', image?.name ?? traitsOf(material)))];
  }

  #describe(material: Material): Child[] {
    const { baseColor, emissive, lightmapScale, extras } = material;
    const rows = facts([
      ['Surface', traitsOf(material)],
      ['Color', hexColor(baseColor)],
      ['Opacity', baseColor[3] < 1 && numberText(baseColor[3])],
      ['Emissive', emissive.some((value) => value > 0) && hexColor(emissive)],
      ['Roughness', numberText(material.roughness)],
      ['Metallic', material.metallic > 0 && numberText(material.metallic)],
      ['Lightmap', lightmapScale !== undefined && `× ${numberText(lightmapScale)}`],
      [
        'Extras',
        Object.values(extras ?? {})
          .map(jsonText)
          .join('\n'),
      ],
    ]);
    const choose = button('Choose an image', () => this.chooseImage(this.number), { icon: 'image', kind: 'outlined' });
    choose.dataset.material = String(this.number);
    return [h('h4', {}, nameOf(material)), ...textureButtons(material), h('div', {}, choose), rows];
  }
}
