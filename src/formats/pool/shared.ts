import { cores, startThread } from '#reader-thread';
import { WorkerPool } from './pool';

const MAX_WORKERS = 16;

export const pool = new WorkerPool(Math.min(cores || 2, MAX_WORKERS), startThread);
