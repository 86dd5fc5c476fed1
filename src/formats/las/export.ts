import { pointFile } from '../points/export';
import { estimateLasSize, writeLas } from './write';

export const lasFile = pointFile({ estimateSize: estimateLasSize, write: writeLas });
