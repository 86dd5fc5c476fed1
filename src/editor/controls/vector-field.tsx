import { clsx } from 'clsx';
import { AXES, vec3, type Vec3 } from '../../base/vec3';
import { AXIS_NAMES } from '../format';
import { NumberField } from './number-field';
import type { NumberRules } from './parse-number';

interface VectorFieldProps extends NumberRules {
  readonly label: string;
  /** The fields are off until there is one. */
  readonly value: Vec3 | undefined;
  readonly isAutomatic?: boolean;
  /** One under another, for survey coordinates in a narrow panel. */
  readonly stacked?: boolean;
  readonly onChange: (value: Vec3) => void;
}

export function VectorField({ label, value, stacked, onChange, ...rules }: VectorFieldProps) {
  return (
    <div className={clsx('vector', { stacked })}>
      {AXES.map((axis) => (
        <span key={axis} data-axis={AXIS_NAMES[axis]}>
          <NumberField
            {...rules}
            label={`${label} ${AXIS_NAMES[axis]}`}
            value={value?.[axis]}
            disabled={!value}
            onChange={(component) => value && onChange(vec3((each) => (each === axis ? component : value[each])))}
          />
        </span>
      ))}
    </div>
  );
}
