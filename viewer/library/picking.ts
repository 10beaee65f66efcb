// Getting files from the user's disk. Nothing is read here: a File is only a handle.
import { isLitter } from 'relicmesh/toolkit';
import type { PickedFiles } from './library.js';

const isHidden = (name: string): boolean => name.startsWith('.') || isLitter(name);

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  // The browser hands them over in batches.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return entries;
    entries.push(...batch);
  }
}

async function collect(entry: FileSystemEntry, files: PickedFiles): Promise<void> {
  if (entry.isDirectory) {
    const entries = await entriesOf(entry as FileSystemDirectoryEntry);
    // One entry that cannot be read, such as a broken link, does not spoil the folder.
    await Promise.allSettled(entries.filter(({ name }) => !isHidden(name)).map((inner) => collect(inner, files)));
  } else {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    files.set(entry.fullPath.replace(/^\//, ''), file);
  }
}

/** It must be called during the drop event, after which the browser empties the transfer. */
export async function droppedFiles({ items }: DataTransfer): Promise<PickedFiles> {
  const files: PickedFiles = new Map();
  const collecting = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry ? collect(entry, files) : file && files.set(file.name, file);
  });
  await Promise.all(collecting);
  return files;
}

/** Shows the system's dialog. Cancelling it gives no files. */
export function pickFiles(kind: 'files' | 'folder'): Promise<PickedFiles> {
  const input = document.createElement('input');
  input.type = 'file';
  input.multiple = true;
  input.webkitdirectory = kind === 'folder';
  return new Promise((resolve) => {
    input.oncancel = (): void => resolve(new Map());
    input.onchange = (): void => {
      const files = [...(input.files ?? [])].filter(
        (file) => !file.webkitRelativePath.split('/').slice(1).some(isHidden),
      );
      resolve(new Map(files.map((file) => [file.webkitRelativePath || file.name, file])));
    };
    input.click();
  });
}
