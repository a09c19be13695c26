import { useEstate } from "./live-estate";

/** Changes whenever the working folder may have: on a save, and when the server restarts. */
export function useFilesVersion(): string {
  const { server, edits } = useEstate();
  return `${server.id} ${edits}`;
}
