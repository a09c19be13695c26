// Records ten moments into the file that it is given, and is killed in the middle of the eleventh.
import Libsql from "libsql";
import { History } from "@/server/features/history/history";
import { BOUNDS, momentAt } from "./moments";

const history = new History(Libsql, { file: process.argv[2], exhaustive: true, ...BOUNDS });
for (let second = 0; second < 10; second++) history.record(momentAt(second));
// More than SQLite's page cache holds, so that part of the open transaction is on the disk.
history.record(momentAt(10, { bytes: 4_000_000, onDetail: () => process.kill(process.pid, "SIGKILL") }));
