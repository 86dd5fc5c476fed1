import { cores, startThread } from '#reader-thread';
import { DecoderPool } from './pool';

const MAX_WORKERS = 16;

export const pool = new DecoderPool(Math.min(cores || 2, MAX_WORKERS), startThread);
