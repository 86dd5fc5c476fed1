declare module '*.wgsl' {
  const shader: import('./shader').Shader;
  export default shader;
}
