import { answer, type Order } from './protocol';

self.onmessage = async ({ data }: MessageEvent<Order>) => {
  const [reply, transfer] = await answer(data);
  self.postMessage(reply, { transfer });
};
