export { createViewer, type Viewer } from './create-viewer';
export { GridObject, type GridObjectOptions } from './grid-object';
export type { ColorMap } from './palette';
export type { CameraState, Legend, OptionChanges, Pick, Scene, SceneGrid, Section, ViewOptions } from './types';
export type { ViewportInit as ViewerInit } from './viewport';
