import { groupBy } from '../../../core/collections.js';
import { quote, type Reporter } from '../../../core/diagnostics.js';
import { hasShear } from '../../../core/math/decompose.js';
import type { AniDocument } from '../../../formats/painkiller/document/ani.js';
import { textOf } from '../../../formats/painkiller/document/fields.js';
import { type FrameNodes, matrixChannels } from '../../../scene/animation/shear.js';
import { SCENE } from '../../../scene/codes.js';
import type { Clip } from '../../../scene/types.js';

/** A clip with its times from 0. */
export interface ClipKeys {
  name: string;
  tracks: { bone: string; times: Float32Array; matrices: Float32Array }[];
}

export function keysOf(name: string, { tracks }: AniDocument): ClipKeys {
  const keyed = tracks.filter(({ times }) => times.length > 0);
  const start = keyed[0]?.times[0];
  return {
    name,
    tracks: keyed.map(({ bone, times, matrices }) => ({
      bone: textOf(bone),
      times: times.map((time) => time - start),
      matrices,
    })),
  };
}

export function bonesWithShearedKeys(clips: ClipKeys[]): Set<string> {
  return new Set(
    clips.flatMap(({ tracks }) => tracks.filter(({ matrices }) => hasShear(matrices)).map(({ bone }) => bone)),
  );
}

/** Keys in a second, if they are evenly spaced. */
function evenRate(times: Float32Array): number | undefined {
  const rate = (times.length - 1) / times[times.length - 1];
  const isEven = rate > 0 && rate < Infinity && times.every((time, key) => Math.abs(time * rate - key) < 0.01);
  return isEven ? Number(rate.toPrecision(5)) : undefined;
}

/** Tracks find their bones by name. Of several of one name, the second track moves the second bone. */
export function bindClips(clips: ClipKeys[], frames: FrameNodes[], report: Reporter): Clip[] {
  const bones = groupBy(frames, ({ outer }) => outer.name);
  return clips.map(({ name, tracks }) => ({
    name,
    frameRate: tracks[0] && evenRate(tracks[0].times),
    channels: [...groupBy(tracks, ({ bone }) => bone)].flatMap(([bone, namesakes]) =>
      namesakes.flatMap(({ times, matrices }, index) => {
        const frame = bones.get(bone)?.[index];
        if (!frame)
          report.add(SCENE.CLIP_TARGET_MISSING, `${quote(name)} moves ${quote(bone)}, which the model lacks.`);
        return frame ? matrixChannels(frame, times, matrices) : [];
      }),
    ),
  }));
}
