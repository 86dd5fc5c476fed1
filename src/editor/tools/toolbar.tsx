import { Fragment } from 'react';
import { IconButton } from '../controls/icon-button';
import { chooseTool, useTools } from './store';
import { TOOL_GROUPS, TOOLS } from './table';

export function Toolbar() {
  const chosen = useTools(({ tool }) => tool);
  return (
    <div className="floating tool-strip" role="group" aria-label="Tools">
      {TOOL_GROUPS.map((names, index) => (
        <Fragment key={names[0]}>
          {index > 0 && <hr />}
          {names.map((name) => {
            const { icon, label, key } = TOOLS[name];
            return (
              <IconButton
                key={name}
                icon={icon}
                label={label}
                hint={key.toUpperCase()}
                aria-keyshortcuts={key}
                pressed={name === chosen}
                onClick={() => chooseTool(name)}
              />
            );
          })}
        </Fragment>
      ))}
    </div>
  );
}
