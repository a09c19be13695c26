// Records ten moments into the file that it is given, and is killed in the middle of the eleventh.
import Libsql from "libsql";
import { historyInPlace } from "./history-in-place";
import { BOUNDS, momentAt } from "./moments";

const history = historyInPlace(Libsql, { file: process.argv[2], exhaustive: true, ...BOUNDS });
for (let second = 0; second < 10; second++) await history.record(momentAt(second));
// More than SQLite's page cache holds, so that part of the open transaction is on the disk.
const { report, ...rest } = momentAt(10, { bytes: 4_000_000 });
const fatal = { toJSON: () => process.kill(process.pid, "SIGKILL") };
const detail = () => ({ ...report.detail(), nodes: [{ id: fatal }] });
await history.record({ ...rest, report: { ...report, detail } });
