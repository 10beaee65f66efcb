// A TotemTech LOD: what it is made of, and its animations and sounds.

import type { Clip } from 'relicmesh';
import type { AnimationDetails, LodDetails, SoundDetails } from 'relicmesh/toolkit';
import { blobOf } from '../blob.js';
import { button, facts, h, lines, section } from '../ui/dom.js';
import { jsonText, labelOf } from '../ui/text.js';

/** Names are whole paths in the game's database, such as "DB:>CHARACTERS>ARM.TLOD". */
const shortName = (name: string): string => name.slice(name.lastIndexOf('>') + 1);

function playable(
  name: string,
  symbol: string,
  seconds: number | undefined,
  play: (() => void) | undefined,
): HTMLElement {
  const start = button(`Play ${shortName(name)}`, () => play?.(), { icon: 'play', kind: 'icon outlined' });
  start.disabled = !play;
  const remark = `${symbol} · ${seconds === undefined ? 'not in the archive' : `${seconds.toFixed(2)} s`}`;
  return h('div', { className: 'playable', title: name }, start, lines(shortName(name), remark));
}

function animationRow(
  { name, symbol, symbolName, seconds, clip }: AnimationDetails,
  clips: Clip[],
  playClip: (index: number) => void,
): HTMLElement {
  const index = clips.findIndex((other) => other.name === clip);
  return playable(name, symbolName ?? `Symbol ${symbol}`, seconds, index < 0 ? undefined : () => playClip(index));
}

/** One sound plays at a time, and stops when the panel is left. */
function soundRow({ name, symbol, seconds, wav }: SoundDetails, speaker: HTMLAudioElement): HTMLElement {
  const play = (bytes: Uint8Array): void => {
    const url = URL.createObjectURL(blobOf(bytes, 'audio/wav'));
    speaker.src = url;
    // It is refused when another sound is started first.
    speaker
      .play()
      .catch(() => {})
      .finally(() => URL.revokeObjectURL(url));
  };
  return playable(name, `Symbol ${symbol}`, seconds, wav && (() => play(wav)));
}

export function lodSections(lod: LodDetails, clips: Clip[], playClip: (index: number) => void): HTMLElement[] {
  const speaker = h('audio');
  const parts = lod.parts.map(({ name, type = 'missing' }) => `${shortName(name)} (${type})`);
  const slots = lod.slots.map(({ number, shape, values }): [string, string] => [
    `${number} · ${labelOf(shape)}`,
    jsonText(values),
  ]);
  const own = facts([
    ['Name', lod.name],
    ['Subtype', String(lod.subtype)],
    ['Flags', `0x${lod.flags.toString(16)}`],
    ['Parts', parts.join('\n')],
  ]);
  return [
    lod.animations.length > 0 &&
      section(
        'Animations',
        lod.animations.map((entry) => animationRow(entry, clips, playClip)),
      ),
    lod.sounds.length > 0 &&
      section(
        'Sounds',
        lod.sounds.map((sound) => soundRow(sound, speaker)),
        speaker,
      ),
    section('LOD', own),
    slots.length > 0 && section('Slots', facts(slots)),
  ].filter((element) => element !== false);
}
