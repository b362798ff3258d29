import { createHash } from "node:crypto";
import { PDFDocument, StandardFonts, rgb } from "pdf-lib";

const pdf = await PDFDocument.create({ updateMetadata: false });
const font = await pdf.embedFont(StandardFonts.TimesRoman);
pdf.setTitle("Rëport");
pdf.addPage([300, 200]).drawText("Total: 12 €", { font, x: 20, y: 100, size: 18, color: rgb(0, 0.5, 1) });
const bytes = await pdf.save();
console.log(bytes.length, createHash("sha256").update(bytes).digest("hex"), font.widthOfTextAtSize("Total", 18));
const read = await PDFDocument.load(bytes);
console.log(read.getTitle(), read.getPageCount(), read.getPage(0).getSize());
