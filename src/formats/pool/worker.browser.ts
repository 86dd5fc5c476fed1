import type { Task } from '../decode/decode';
import { answer } from './protocol';

self.onmessage = async ({ data }: MessageEvent<Task>) => {
  const [reply, transfer] = await answer(data);
  self.postMessage(reply, { transfer });
};
