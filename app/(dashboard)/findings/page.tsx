import { FindingsPage } from "@/components/findings/findings-page";

export const metadata = { title: "Findings" };

export default function Page() {
  return <FindingsPage />;
}
