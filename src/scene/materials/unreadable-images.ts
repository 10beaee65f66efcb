import type { Context } from '../../core/context.js';
import { quote } from '../../core/diagnostics.js';
import { recover } from '../../core/recover.js';
import { detectImageFormat } from '../../image/formats.js';
import type { RgbaImage } from '../../image/rgba.js';
import { SCENE } from '../codes.js';
import type { SceneImage } from '../types.js';
import { pixelsOf } from './images.js';

/** As `pixelsOf`; but an image that does not decode is reported, and is a missing one from then on. */
export async function readablePixelsOf(
  image: SceneImage,
  { limits, report }: Pick<Context, 'limits' | 'report'>,
): Promise<RgbaImage | undefined> {
  return recover(
    () => pixelsOf(image, limits),
    (error) => {
      report.add(SCENE.TEXTURE_UNREADABLE, `${quote(image.name)}: ${error.message}`, { subjects: [image.name] });
      image.bytes = undefined;
      return undefined;
    },
  );
}

/** Loading decodes every image but a JPEG, which glTF takes as it is. So call this before work that needs the pixels. */
export async function dropUnreadableImages(images: SceneImage[], context: Context): Promise<void> {
  for (const image of images) {
    if (image.bytes && detectImageFormat(image.bytes) === 'jpeg') await readablePixelsOf(image, context);
  }
}
