import { type Child, h, section } from '../ui/dom.js';
import type { OpenedModel } from '../worker/service.js';
import type { RecipeActions } from './recipe-controls.js';

/** The model's turn and size. */
export function bearingSection({ options: { rotate, scale } }: OpenedModel, { change }: RecipeActions): Child {
  const turn = (): void => {
    const [x, y, z] = angles.map(({ valueAsNumber }) => valueAsNumber || 0);
    change({ rotate: x || y || z ? [x, y, z] : null });
  };
  const angles = ['X', 'Y', 'Z'].map((axis, i) =>
    h('input', {
      type: 'number',
      step: 'any',
      ariaLabel: `Degrees about ${axis}`,
      title: `Degrees about ${axis}`,
      placeholder: axis,
      value: String(rotate?.[i] ?? ''),
      onchange: turn,
    }),
  );
  const size = h('input', {
    type: 'number',
    min: '0.000000001',
    max: '1000000000',
    step: 'any',
    ariaLabel: 'Scale',
    placeholder: '1',
    value: String(scale ?? ''),
    onchange: () => size.reportValidity() && change({ scale: size.valueAsNumber || null }),
  });
  return section(
    'Bearing',
    h('div', 'setting', 'Rotate', h('span', 'angles', angles)),
    h('label', 'setting', 'Scale', size),
  );
}
