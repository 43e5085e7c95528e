package report

import (
	"slices"
	"strings"
)

const (
	columnGap = 2
	// longestKeptWord is the length up to which a word in a table is never split.
	longestKeptWord = 32
)

// table prints rows in aligned columns. The first row is a heading.
func (p *Printer) table(rows [][]string) { p.write(strings.Join(p.tableRows(rows), "")) }

// tableRows returns the text of each row. On a terminal that is too narrow, cells take several lines.
// If that is not enough, each cell gets a line of its own.
func (p *Printer) tableRows(rows [][]string) []string {
	cleaned := make([][]string, len(rows))
	for r, row := range rows {
		if cleaned[r] = listOf(row, oneLine); p.WidthOut > 0 {
			cleaned[r] = listOf(cleaned[r], func(cell string) string { return strings.ReplaceAll(cell, "\t", " ") })
		}
	}
	widths, isNarrowEnough := narrowed(cleaned, p.WidthOut)
	texts := make([]string, len(rows))
	for r, row := range cleaned {
		style := plain
		if r == 0 {
			style = bold
		}
		if isNarrowEnough {
			texts[r] = eachLine(rowInColumns(row, widths), func(line string) string { return p.paint(style, line) })
		} else if texts[r] = p.paint(style, row[0]) + "\n"; r > 0 {
			texts[r] += p.labelledCells(cleaned[0], row)
		}
	}
	return texts
}

// columnWidths returns the greatest measure in each column.
func columnWidths(rows [][]string, measure func(cell string) int) []int {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], measure(cell))
		}
	}
	return widths
}

func totalWidth(widths []int) int {
	total := -columnGap
	for _, w := range widths {
		total += w + columnGap
	}
	return total
}

// narrowed takes from the widest columns until all fit. It splits long words only where nothing else helps.
func narrowed(rows [][]string, columns int) (widths []int, isNarrowEnough bool) {
	widths = columnWidths(rows, cells)
	if columns == 0 || totalWidth(widths) <= columns {
		return widths, true
	}
	words := columnWidths(rows, func(cell string) int {
		_, indent := indentOf(cell)
		return indent + slices.Max(append(listOf(strings.Fields(cell), cells), 0))
	})
	for i := range widths {
		widths[i] = min(widths[i], columns)
	}
	for _, longest := range []int{columns, longestKeptWord} {
		for totalWidth(widths) > columns {
			widest := -1
			for i, w := range widths {
				if w > min(words[i], longest) && (widest < 0 || w > widths[widest]) {
					widest = i
				}
			}
			if widest < 0 {
				break
			}
			widths[widest]--
		}
	}
	return widths, totalWidth(widths) <= columns
}

func rowInColumns(row []string, widths []int) string {
	var lines []string
	start := 0
	for i, cell := range row {
		if cells(cell) > widths[i] {
			hang := 0
			if i == 0 { // or it would pass for the next row
				hang = 2
			}
			cell = wrap(cell, widths[i], hang)
		}
		for n, part := range strings.Split(cell, "\n") {
			if n == len(lines) {
				lines = append(lines, "")
			}
			lines[n] = pad(lines[n], start) + part
		}
		start += widths[i] + columnGap
	}
	return eachLine(strings.Join(lines, "\n")+"\n", func(line string) string { return strings.TrimRight(line, " ") })
}

// labelledCells returns a line for each cell of a row but the first, after its heading.
func (p *Printer) labelledCells(heading, row []string) string {
	_, indent := indentOf(row[0])
	column := slices.Max(append(listOf(heading[1:], cells), 0)) + columnGap
	var out strings.Builder
	for i := 1; i < min(len(row), len(heading)); i++ {
		if row[i] != "" {
			out.WriteString(p.beside(spaces(indent+2)+pad(strings.ToLower(heading[i]), column), row[i]) + "\n")
		}
	}
	return out.String()
}

// tableInParts prints a table of many short columns. What does not fit follows in another, with the first column again.
func (p *Printer) tableInParts(rows [][]string) {
	widths := columnWidths(rows, width)
	for from := 1; from < len(widths); {
		to := from + 1
		for to < len(widths) && (p.WidthOut == 0 || widths[0]+columnGap+totalWidth(widths[from:to+1]) <= p.WidthOut) {
			to++
		}
		if from > 1 {
			p.write("\n")
		}
		p.table(listOf(rows, func(row []string) []string { return slices.Concat(row[:1], row[from:to]) }))
		from = to
	}
}
