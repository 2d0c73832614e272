package evidence

// align returns, for each sentence of an edited text, the indexes of the sentences in the text before that it comes
// from. A sentence that is unchanged comes from itself. Changed ones come from those that stood in their place, and a
// new one from its neighbours, since the reviewer had no other number for it.
func align(before, after *article) [][]int {
	origins := make([][]int, len(after.sentences))
	if before == after {
		for i := range origins {
			origins[i] = []int{i}
		}
		return origins
	}
	places := map[string][]int{}
	for i, s := range before.sentences {
		places[s.Text] = append(places[s.Text], i)
	}
	stays := make([]bool, len(before.sentences))
	for i, s := range after.sentences {
		if queue := places[s.Text]; len(queue) > 0 {
			origins[i] = queue[:1]
			stays[queue[0]] = true
			places[s.Text] = queue[1:]
		}
	}
	for start := 0; start < len(origins); start++ {
		if origins[start] != nil {
			continue
		}
		end := start
		for end < len(origins) && origins[end] == nil {
			end++
		}
		first := 0
		if start > 0 {
			first = origins[start-1][0] + 1
		}
		var replaced []int
		for n := first; n < len(stays) && !stays[n]; n++ {
			replaced = append(replaced, n)
		}
		alignRun(origins[start:end], replaced, first, len(stays))
		start = end
	}
	return origins
}

// alignRun fills in the origins of a run of changed sentences, which stands where the sentence at first stood.
func alignRun(origins [][]int, replaced []int, first, count int) {
	const most = 8 // sentences that one may come from
	if len(replaced) == 0 {
		for n := max(first-1, 0); n <= first && n < count; n++ {
			replaced = append(replaced, n)
		}
	} else if len(replaced) == len(origins) {
		for i := range origins {
			origins[i] = replaced[i : i+1]
		}
		return
	}
	for i := range origins {
		from := max(min(i*len(replaced)/len(origins)-most/2, len(replaced)-most), 0)
		origins[i] = replaced[from:min(from+most, len(replaced))]
	}
}
