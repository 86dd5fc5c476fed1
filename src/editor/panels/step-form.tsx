import { Link2, Link2Off } from 'lucide-react';
import { toVec3, type Vec3 } from '../../base/vec3';
import { changeStep } from '../../engine/changes';
import { labelOf } from '../../engine/labels';
import { definitionOf, type Step, type StepValues } from '../../engine/steps/step';
import type { Parameter } from '../../engine/plain';
import { Checkbox } from '../controls/checkbox';
import { IconButton } from '../controls/icon-button';
import { Row } from '../controls/layout';
import { NumberField } from '../controls/number-field';
import { Segmented } from '../controls/segmented';
import { Select } from '../controls/select';
import { VectorField } from '../controls/vector-field';
import { changeActiveGrid } from '../state/grid-changes';
import { activeGridOf, activeSummaryOf, recipeOf, useEditor } from '../state/store';
import { ClassField } from './class-field';
import { inUnits } from './clip-units';
import { LengthSlider } from './length-slider';
import { ConditionField } from './condition-field';

interface FieldProps<Value = unknown> {
  /** For assistive technology, and for errors. */
  readonly name: string;
  readonly value: Value;
  readonly onChange: (value: unknown, gesture?: string) => void;
}

function GridField({ name, value, onChange }: FieldProps<string>) {
  const recipe = useEditor(recipeOf);
  const own = useEditor((state) => activeGridOf(state)?.id);
  const options = recipe.grids
    .filter(({ id }) => id !== own)
    .map((grid) => ({ value: grid.id, label: labelOf(recipe, grid.id) }));
  return <Select label={name} {...{ value, options, onChange }} />;
}

/** The recipe's checks keep each value to the kind of its parameter. */
function Field({ parameter, name, value, onChange }: FieldProps & { parameter: Parameter }) {
  const { label } = parameter;
  const shared = { label: name, onChange, ...('min' in parameter && { min: parameter.min, max: parameter.max }) };
  switch (parameter.kind) {
    case 'integer':
    case 'number':
      if ('slidesVoxels' in parameter && parameter.slidesVoxels)
        return <LengthSlider {...{ label, name, onChange }} voxels={parameter.slidesVoxels} value={value as number} />;
      return (
        <Row label={label}>
          <NumberField {...shared} integer={parameter.kind === 'integer'} value={value as number} />
        </Row>
      );
    case 'perAxis': {
      const isUniform = typeof value === 'number';
      const vector = toVec3(value as number | Vec3);
      return (
        <>
          <Row label={label}>
            <IconButton
              icon={isUniform ? Link2 : Link2Off}
              label={`${name}: ${isUniform ? 'set each axis' : 'use one value'}`}
              onClick={() => onChange(isUniform ? vector : vector[0])}
            />
            {isUniform && <NumberField {...shared} integer value={value} />}
          </Row>
          {!isUniform && <VectorField {...shared} integer value={vector} />}
        </>
      );
    }
    case 'position':
      return (
        <Row label={label}>
          <VectorField {...shared} stacked value={value as Vec3} />
        </Row>
      );
    case 'integers':
      return <ClassField {...shared} value={value as number[]} />;
    case 'condition':
      return <ConditionField {...shared} value={value as string} />;
    case 'choice':
      return (
        <Row label={label}>
          <Segmented
            {...shared}
            value={value}
            options={parameter.options.map((option) => ({ value: option, label: String(option) }))}
          />
        </Row>
      );
    case 'flag':
      return <Checkbox label={label} checked={value === true} onChange={onChange} />;
    case 'grid':
      return (
        <Row label={label}>
          <GridField {...{ name, onChange }} value={value as string} />
        </Row>
      );
    case 'data':
      return null;
  }
}

function changedValues({ op, params }: Step, key: string, value: unknown): Step['params'] {
  const grid = activeSummaryOf();
  if (op !== 'clip' || key !== 'space' || !grid) return { [key]: value };
  const clip = params as StepValues<'clip'>;
  return inUnits(clip, value as typeof clip.space, grid.result);
}

export function StepForm({ step }: { step: Step }) {
  const { label, help, parameters } = definitionOf(step.op);
  const set = (key: string, value: unknown, gesture?: string) =>
    changeActiveGrid(
      (recipe, { id }) => changeStep(recipe, id, step.id, { params: changedValues(step, key, value) }),
      label,
      gesture,
    );
  return (
    <>
      <p className="help">{help}.</p>
      {Object.entries(parameters).map(([key, parameter]) => (
        <Field
          key={key}
          parameter={parameter}
          name={`${label} step ${key}`}
          value={step.params[key]}
          onChange={(value, gesture) => set(key, value, gesture)}
        />
      ))}
    </>
  );
}
