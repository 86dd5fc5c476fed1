import { pointFile } from '../points/export';
import { planLas } from './write';

export const lasFile = pointFile(planLas);
