import { pointFile } from '../points/export';
import { estimatePlySize, writePly } from './write';

export const plyFile = pointFile({ estimateSize: estimatePlySize, write: writePly });
