use std::fs;

use crate::{Folder, stderr};

#[test]
fn the_extension_picks_the_kind_of_picture() {
    let folder = Folder::new();
    folder.output("render acorn -n 100 --region -20,-10,40x20 --cell-size 3 --theme dark -o a.PNG");
    let png = fs::read(folder.path("a.PNG")).unwrap();
    assert_eq!((&png[1..4], png[19], png[23]), (&b"PNG"[..], 120, 60));
    folder.output("render glider --picture-size 70x50 --fps 5 -o a.gif");
    assert_eq!(fs::read(folder.path("a.gif")).unwrap()[..10], *b"GIF89a\x46\0\x32\0");
}

#[test]
fn a_wrong_call_leaves_the_old_picture() {
    let folder = Folder::new();
    ["old.png", "old.gif"].iter().for_each(|name| folder.write(name, Folder::KEPT));
    for (arguments, cause) in [
        ("-o old.jpg", ".png or .gif"),
        ("-o old.png --cell-size 100000", "16384"),
        ("-o old.png --every 2", "one frame"),
        ("-o old.png --region 1,2", "like"),
        ("-o old.gif -n 1e9 --every 1", "100000"),
        ("-o old.gif --fps 100", "50"),
    ] {
        assert!(
            stderr(&folder.run(&format!("render glider {arguments}")).code(2)).contains(cause),
            "{arguments}"
        );
    }
    assert_eq!([folder.read("old.png"), folder.read("old.gif")], [Folder::KEPT; 2]);
    assert_eq!(folder.entries(), 4);
}
