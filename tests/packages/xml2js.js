const { Builder, parseStringPromise, processors } = require("xml2js");

async function main() {
  const xml = '<?xml version="1.0"?><shop><item id="1">T&#233;a</item><item><![CDATA[<b>]]></item><n>4</n></shop>';
  const shop = await parseStringPromise(Buffer.from(xml), { async: true, valueProcessors: [processors.parseNumbers] });
  console.log(JSON.stringify(shop));
  console.log(new Builder().buildObject(shop));
  await parseStringPromise("<a><b></a>").catch((error) => console.log(error.message));
}

main();
