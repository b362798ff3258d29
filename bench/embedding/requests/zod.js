import { z } from "zod";

const User = z.object({
  id: z.number().int().positive(),
  name: z.string().min(2),
  email: z.email(),
  roles: z.array(z.enum(["reader", "editor", "admin"])),
});
globalThis.input = { id: 7, name: "Ada", email: "ada@example.com", roles: ["editor"] };
globalThis.handle = (user) => User.safeParse(user).success;
