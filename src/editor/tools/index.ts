import './tools.css';

export { TOOL_SHORTCUTS } from './shortcuts';
export { ToolOptions } from './tool-options';
export { ToolOverlay } from './tool-overlay';
export { Toolbar } from './toolbar';
