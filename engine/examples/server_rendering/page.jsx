import { renderToString } from "react-dom/server.edge";

// A library would keep such state in its module. No request sees another's.
let pagesRendered = 0;

function Basket({ user, items }) {
  return (
    <main>
      <h1>{`Hello, ${user}`}</h1>
      <ul>
        {items.map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
      <footer>{`Page ${++pagesRendered}`}</footer>
    </main>
  );
}

export async function render(user) {
  return renderToString(<Basket user={user} items={await basketOf(user)} />);
}
