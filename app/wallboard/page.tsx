import { WallboardPage } from "@/components/wallboard/wallboard-page";

export const metadata = { title: "Wallboard" };

export default function Page() {
  return <WallboardPage />;
}
