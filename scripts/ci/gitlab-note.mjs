/** `gitlab-note.mjs FILE` keeps one note on the pipeline's merge request up to date. */
import { readFileSync } from "node:fs";

const { CI_API_V4_URL, CI_MERGE_REQUEST_PROJECT_ID, CI_MERGE_REQUEST_IID, GITLAB_TOKEN } = process.env;
const NOTES = `projects/${CI_MERGE_REQUEST_PROJECT_ID}/merge_requests/${CI_MERGE_REQUEST_IID}/notes`;

async function call(method, path, body) {
  const headers = { authorization: `Bearer ${GITLAB_TOKEN}`, "content-type": "application/json" };
  const response = await fetch(`${CI_API_V4_URL}/${path}`, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`GitLab answered ${method} ${path} with ${response.status}.`);
  return { value: await response.json(), nextPage: response.headers.get("x-next-page") };
}

async function earlierNote(marker) {
  const { value: user } = await call("GET", "user");
  for (let page = "1"; page;) {
    const { value: notes, nextPage } = await call("GET", `${NOTES}?per_page=100&page=${page}`);
    const own = notes.find(({ author, body }) => author.id === user.id && body.startsWith(marker));
    if (own) return own;
    page = nextPage;
  }
}

try {
  const body = readFileSync(process.argv[2], "utf8");
  const earlier = await earlierNote(body.split("\n")[0]);
  await (earlier ? call("PUT", `${NOTES}/${earlier.id}`, { body }) : call("POST", NOTES, { body }));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
