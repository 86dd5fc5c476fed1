export { createViewer } from './create-viewer';
export { GridObject, type GridObjectOptions } from './grid-object';
export type { ColorMap } from './palette';
export type { CameraState, Legend, OptionChanges, Pick, Scene, SceneGrid, Section, ViewOptions } from './types';
export type { Viewport as Viewer, ViewportInit as ViewerInit } from './viewport';
