import './columns.css';
import { useState } from 'react';
import { COLUMN_ROLES, type ColumnNames, LEFT_OUT } from '../../model/table';
import { Dialog } from '../controls/dialog';
import { Select } from '../controls/select';
import { showDialog } from '../state/store';
import { type ColumnsQuestion, useColumnsQuestion } from './asking';

const AXES = ['x', 'y', 'z'];
const LABELS: Record<string, string> = {
  red: 'Red',
  green: 'Green',
  blue: 'Blue',
  color: 'RRGGBB',
  intensity: 'Intensity',
  class: 'Class',
  '': 'Attribute',
  [LEFT_OUT]: 'Leave out',
};

/** A role belongs to one column. Choosing x for a table without names also moves y and z along behind it. */
function withRole(columns: ColumnNames, position: number, role: string, hasHeader: boolean): ColumnNames {
  const isRun = !hasHeader && role === 'x' && position + 2 < columns.length;
  const roles = isRun ? AXES : [role];
  const isTaken = (word: string) => word !== LEFT_OUT && roles.includes(word);
  return columns.map((word, at) => roles[at - position] ?? (isTaken(word) ? '' : word));
}

function Columns({ fileName, table, answer }: ColumnsQuestion) {
  const { header, rows, doubt } = table;
  const [columns, setColumns] = useState(table.columns);
  const missing = AXES.filter((axis) => !columns.includes(axis));
  const optionsFor = (position: number) =>
    [...new Set([...COLUMN_ROLES, '', table.columns[position], LEFT_OUT])].map((value) => ({
      value,
      label: Object.hasOwn(LABELS, value) ? LABELS[value] : value,
    }));

  function finish() {
    showDialog(null);
    answer(columns);
  }

  return (
    <Dialog title="Columns" className="columns">
      <p>
        <b>{fileName}</b>
        {doubt && `: ${doubt}`}. Say what each column holds.
      </p>
      <div className="columns-rows" role="group" aria-label="First rows" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map((role, position) => (
                <th key={position} scope="col">
                  <Select
                    label={`Column ${position + 1}`}
                    value={role}
                    options={optionsFor(position)}
                    onChange={(chosen) => setColumns(withRole(columns, position, chosen, header !== undefined))}
                  />
                  {header?.[position]}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index}>
                {columns.map((role, position) => (
                  <td key={position} data-axis={AXES.includes(role)}>
                    {row[position]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <footer>
        <span className="help" role="status">
          {missing.length > 0 && `Choose a column for ${missing.join(' and ')}.`}
        </span>
        <button type="button" className="button primary" disabled={missing.length > 0} onClick={finish}>
          Use these columns
        </button>
      </footer>
    </Dialog>
  );
}

export default function ColumnsDialog() {
  const question = useColumnsQuestion();
  return question && <Columns key={question.fileName} {...question} />;
}
