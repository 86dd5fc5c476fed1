import { InputError } from '../../base/errors';
import { SERVED_FILES } from '../../engine/served-files';
import type { Opener } from './opening';

async function fetched(address: string): Promise<Blob> {
  try {
    const response = await fetch(address);
    if (response.ok) return await response.blob();
  } catch {
    // To the user, a server that has stopped is the same as one that no longer has the files.
  }
  throw new InputError('The files are no longer served. Run "voxleaf open" with them again.');
}

/** Opens the files that the page's address names, if any. A reload then brings back the work, and not the files afresh. */
export async function openServedFiles(opener: Opener): Promise<void> {
  const key = new RegExp(`^#${SERVED_FILES}=([\\w-]+)$`).exec(location.hash)?.[1];
  if (!key) return;
  history.replaceState(null, '', location.pathname + location.search);
  const list = `${SERVED_FILES}/${key}/`;
  const names = JSON.parse(await (await fetched(list)).text()) as string[];
  const files = await Promise.all(names.map(async (name, index) => new File([await fetched(list + index)], name)));
  await opener.open(files, 'open');
}
