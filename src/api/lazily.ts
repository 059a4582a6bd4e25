import type { Context } from '../reaper/context';

type Bound<Module> = {
  [Name in keyof Module]: Module[Name] extends (context: Context, ...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/** Gives these functions of a module with their context filled in. It is loaded at the first call, so a scan loads no more than it needs. */
export function lazily<Module, Name extends keyof Module>(
  context: Context,
  load: () => Promise<Module>,
  ...names: Name[]
): Bound<Pick<Module, Name>> {
  const bind =
    (name: Name) =>
    async (...args: unknown[]) =>
      ((await load())[name] as (...values: unknown[]) => unknown)(context, ...args);
  return Object.fromEntries(names.map((name) => [name, bind(name)])) as Bound<Pick<Module, Name>>;
}
