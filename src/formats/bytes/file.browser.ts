import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';

export const fileBytes: (path: string) => Promise<ByteSource> = async () => {
  throw new InputError('a browser cannot open a path; pass a File or a Blob');
};

export const canSendBlobs: boolean = true;
