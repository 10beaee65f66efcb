// The images that can be chosen for a material.

import type { Diagnostic, RgbaImage } from 'relicmesh';
import { decodeImage } from 'relicmesh';
import { allImages, allPrimitives } from 'relicmesh/scene';
import type { BrowsedModel } from 'relicmesh/toolkit';
import { attempt, folderOf, isImage, joinPath, pathSegments, resizeImage, stemOf } from 'relicmesh/toolkit';
import { bytesOf } from '../library/library.js';

const PREVIEW_SIZE = 64;

const sharesName = (image: string, model: string): boolean =>
  stemOf(image).toLowerCase().includes(stemOf(model).toLowerCase());

/** Those with the model's name come first, and then the nearest. `listed` are the library's. */
export function imagesFor({ file: { job } }: BrowsedModel, listed: string[]): string[] {
  const { folder = '', entries = [] } = job.archive ?? {};
  const folders = pathSegments(folderOf(job.path));
  const nearness = (path: string): number => {
    const parts = pathSegments(folderOf(path));
    const shared = [...folders, undefined].findIndex((name, i) => name === undefined || name !== parts[i]);
    return (sharesName(path, job.path) ? folders.length + 2 : 0) + shared + Number(parts.length === shared) / 2;
  };
  const paths = new Set([...entries.filter(isImage).map((entry) => joinPath(folder, entry)), ...listed]);
  const ranked = [...paths].map((path) => ({ path, rank: nearness(path) }));
  return ranked.sort((a, b) => b.rank - a.rank).map(({ path }) => path);
}

/** Whether a model could wear an image but names none, while some lie beside it or have its name. */
export function hasImagesOnOffer(model: BrowsedModel, listed: string[]): boolean {
  const { scene, file } = model;
  if (allImages(scene).length > 0 || !allPrimitives(scene).some(({ uvs }) => uvs.length > 0)) return false;
  return imagesFor(model, listed).some(
    (path) => folderOf(path) === folderOf(file.job.path) || sharesName(path, file.job.path),
  );
}

/** Why a file, or one of the files around the model, cannot be used as an image. */
export async function faultOfImage(image: string | File, model?: BrowsedModel): Promise<Diagnostic | undefined> {
  const job = model?.file.job;
  const decode = async (): Promise<undefined> => {
    const bytes = typeof image === 'string' ? await job?.files.read(image) : await bytesOf(image);
    await decodeImage(bytes ?? new Uint8Array(), job?.limits);
  };
  return attempt(decode, ({ diagnostic }) => diagnostic);
}

export async function previewOf({ file: { job } }: BrowsedModel, path: string): Promise<RgbaImage | undefined> {
  const bytes = await job.files.read(path);
  const pixels = bytes && (await decodeImage(bytes, job.limits));
  return pixels && resizeImage(pixels, Math.min(pixels.width, PREVIEW_SIZE), Math.min(pixels.height, PREVIEW_SIZE));
}
