// The worker's first script is small, so that the browser finds the GPU while the rest loads.
import { requestDevice } from '../gpu/device';

const device = requestDevice();
// Whoever needs one of these hears of its failure.
void Promise.allSettled([device, import('../viewer/stage')]);

import('./host').then(({ serve }) => {
  serve(self, device);
  self.postMessage('listening');
}, reportError);
