import { useId } from 'react';
import { parseCondition } from '../../engine/plain';
import { Row } from '../controls/layout';
import { ParsedField } from '../controls/parsed-field';
import { activeSummaryOf, useEditor } from '../state/store';

interface ConditionFieldProps {
  readonly label: string;
  readonly value: string;
  readonly onChange: (condition: string) => void;
}

export function ConditionField({ label, value, onChange }: ConditionFieldProps) {
  const list = useId();
  const attributes = useEditor((state) => activeSummaryOf(state)?.attributes);
  function apply(text: string) {
    parseCondition(text);
    onChange(text.trim());
  }
  return (
    <Row label="Condition" help="Such as return_number=1, label=car,tree, intensity=100..200 or z<30">
      <ParsedField {...{ label, list, apply }} text={value} />
      <datalist id={list}>
        {attributes?.map(({ name }) => (
          <option key={name} value={`${name}=`} />
        ))}
      </datalist>
    </Row>
  );
}
