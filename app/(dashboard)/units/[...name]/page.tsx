import { UnitByName } from "@/components/shell/unit-by-name";

export const metadata = { title: "Unit" };

export default function Page() {
  return <UnitByName />;
}
