/** Whether an annotation or label of a Pod is the kind by which it opts in to a sidecar or an init container. */
export function asksForInjection(key: string, value: unknown): boolean {
  return (
    /\/(?:\w+-)?inject(?:-[a-z-]+)?$|^dapr\.io\/enabled$/.test(key) &&
    !/^(?:false|disabled|no|off|)$/i.test(String(value))
  );
}
