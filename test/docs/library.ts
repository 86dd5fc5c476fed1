// What the examples import as `voxleaf`. A new device would compile every kernel again.
import * as library from '../../src/index';
import { onSharedDevice } from '../support/device';

export * from '../../src/index';
export const createEngine = (options) => onSharedDevice(library.createEngine, options);
