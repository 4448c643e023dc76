// Package cssleuth finds the CSS selector for texts on a web page, and applies
// it to other pages.
//
// [Discover] turns a page and a few example texts into a recipe, and [Extract]
// applies the recipe:
//
//	found, err := cssleuth.Discover(ctx, cssleuth.DiscoverRequest{
//		Pages: []cssleuth.TrainingPage{{
//			Source:   cssleuth.FromURL("https://shop.example/kettles"),
//			Examples: cssleuth.Examples{"name": {"Steel kettle", "Glass teapot"}},
//		}},
//	})
//	mugs, err := cssleuth.Extract(ctx, cssleuth.ExtractRequest{
//		Recipe: found.Recipe,
//		Source: cssleuth.FromURL("https://shop.example/mugs"),
//	})
//
// [ExtractAll] does the same for any number of pages. No language model is
// called unless [DiscoverRequest.Model] is set.
//
// A [Source] is a URL, a file, bytes, a goquery document ([FromDocument]) or the
// caller's own chromedp tab ([FromTab]). [Check] tells whether a recipe still
// works, and [Repair] mends one that does not.
//
// Every function is safe for concurrent use, prints nothing, and starts Chromium
// only if a page needs it; [NewBrowser] makes one for many calls. An error matches
// one of this package's Err variables under [errors.Is], unless it is the context's own.
package cssleuth
