// The build turns a Python file into its text.
declare module "*.py" {
  const source: string;
  export default source;
}
