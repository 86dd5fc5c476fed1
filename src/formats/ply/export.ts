import { pointFile } from '../points/export';
import { planPly } from './write';

export const plyFile = pointFile(planPly);
